"""The application's icon: a lifestone inside the target indicator."""

ICON_SVG = b"""<svg xmlns="http://www.w3.org/2000/svg" width="256" height="256" viewBox="0 0 64 64">
<rect width="64" height="64" rx="13" fill="#1d2433"/>
<path d="M8 8h12L8 20zM56 8v12L44 8zM8 56V44l12 12zM56 56H44l12-12z" fill="#ffc257"/>
<path d="M32 9l12 15-2 16-10 15-10-15-2-16z" fill="#2f7fe0"/>
<path d="M32 9l-4 17 1 15 3 14-10-15-2-16z" fill="#5db4ff"/>
<path d="M32 9l5 17-2 15-3 14-3-14-1-15z" fill="#b5e2ff"/>
</svg>"""
