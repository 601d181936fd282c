"""Reads and works the page of a made-up game, whose map is 32 cells square."""

PHONE, LAPTOP = {"width": 390, "height": 844}, {"width": 1280, "height": 800}


def drawn(tab):
    tab.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return tab


def place(tab, x, y):
    """The pixel of the canvas at which a cell lies, while the whole map is shown."""
    box = tab.locator("#board").bounding_box()
    scale = (min(box["width"], box["height"]) - 12) / 32
    return {"x": box["width"] / 2 + (x - 16) * scale, "y": box["height"] / 2 - (y - 16) * scale}


def pixel(canvas, point):
    read = "(canvas, { x, y }) => [...canvas.getContext('2d').getImageData(x, y, 1, 1).data.slice(0, 3)]"
    return canvas.evaluate(read, point)


def colour(tab, x, y):
    return pixel(drawn(tab).locator("#board"), place(tab, x, y))


def rows(tab, table):
    """With plain spaces and minus signs."""
    read = "(rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))"
    return [list(map(plain, row)) for row in drawn(tab).locator(f"{table} tr").evaluate_all(read)]


def terms(tab, part):
    """A list of terms as a dict."""
    names, texts = (drawn(tab).locator(f"{part} {tag}").all_text_contents() for tag in ("dt", "dd"))
    return dict(zip(names, map(plain, texts), strict=True))


def plain(text):
    return text.replace("\N{NO-BREAK SPACE}", " ").replace("\N{MINUS SIGN}", "-").strip()


def go_to(tab, time):
    tab.fill("#clock", time)
    tab.press("#clock", "Enter")
    drawn(tab)


def open_tab(tab, title):
    tab.locator("#tabs button", has_text=title).click()
    drawn(tab)
