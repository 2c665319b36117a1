# Builds the sample engine from the amalgamation: make LIBBOOK=DIRECTORY, where DIRECTORY has libbook.cpp.
# The default is its location relative to the installed samples.
LIBBOOK ?= ../../../../libbook/amalgamation
CXXFLAGS ?= -O2

OBJECTS = main.o search.o evaluation.o

sample_engine: $(OBJECTS) libbook.o
	$(CXX) $(LDFLAGS) $^ -o $@ -lsqlite3 -lz

vpath libbook.cpp $(LIBBOOK)
%.o: %.cpp
	$(CXX) -std=c++23 $(CXXFLAGS) -I$(LIBBOOK) -c $< -o $@

$(OBJECTS): $(wildcard *.hpp)
evaluation.o: evolved_weights.inc

.PHONY: clean
clean:
	$(RM) sample_engine $(OBJECTS) libbook.o
