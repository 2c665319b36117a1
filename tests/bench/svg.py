"""Builds the SVG elements of the benchmark charts."""

from html import escape


def make_text(x: float, y: float, content: str, anchor: str = "start", color: str = "#222222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{escape(content)}</text>'


def make_path(path_data: str, color: str, width: float = 1) -> str:
    return f'<path d="{path_data}" fill="none" stroke="{color}" stroke-width="{width}"/>'


def make_document(width: int, height: int, elements: list[str]) -> str:
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="12">',
            '<rect width="100%" height="100%" fill="white"/>',
            *elements,
            "</svg>",
        ]
    )
