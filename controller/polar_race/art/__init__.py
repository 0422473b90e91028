"""Our own pictures, as SVG paths. The page and the printed sheets both draw these."""
