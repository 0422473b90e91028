"""The printed parts, as PDFs, drawn from the same board and layout as the lights and the page."""
