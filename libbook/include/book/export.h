/* BOOK_API marks the symbols that the shared library exports. All others have hidden visibility. */
#ifndef BOOK_EXPORT_H
#define BOOK_EXPORT_H

#if defined(BOOK_BUILDING_DLL)
#define BOOK_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define BOOK_API __attribute__((visibility("default")))
#else
/* The API has no variables, so a Windows program needs no dllimport and can link either library. */
#define BOOK_API
#endif

#endif
