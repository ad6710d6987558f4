// Sketches the viewport from its layout, as shaded boxes without glyphs, and takes a 16 by 16 average hash of that.
// A screenshot would be slower, would wait on hidden tabs, and would put the page's text in the caller's hands.
(() => {
  const SIDE = 16, FINE = 8, MOST_NODES = 3000;
  const pen = new OffscreenCanvas(SIDE * FINE, SIDE * FINE).getContext("2d", { willReadFrequently: true });
  pen.scale((SIDE * FINE) / (innerWidth || 1), (SIDE * FINE) / (innerHeight || 1));

  const shade = (box, colour, alpha) => {
    Object.assign(pen, { fillStyle: colour, globalAlpha: alpha }).fillRect(box.x, box.y, box.width, box.height);
  };
  const sketch = (node) => {
    if (node.nodeType === Node.TEXT_NODE) {
      const range = new Range();
      range.selectNodeContents(node);
      for (const line of range.getClientRects()) shade(line, getComputedStyle(node.parentElement).color, 0.5);
    } else if (node.matches("img, svg, video, canvas, iframe, input, select, textarea")) {
      shade(node.getBoundingClientRect(), "grey", 0.6);
    } else {
      shade(node.getBoundingClientRect(), getComputedStyle(node).backgroundColor, 1);
    }
  };

  shade({ x: 0, y: 0, width: innerWidth, height: innerHeight }, "white", 1);
  const nodes = document.createTreeWalker(document, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT);
  for (let seen = 0; seen < MOST_NODES && nodes.nextNode(); seen++) sketch(nodes.currentNode);

  const { data, width } = pen.getImageData(0, 0, SIDE * FINE, SIDE * FINE);
  const cells = new Array(SIDE * SIDE).fill(0);
  for (let pixel = 0; pixel < width * width; pixel++) {
    const cell = Math.floor(pixel / width / FINE) * SIDE + Math.floor((pixel % width) / FINE);
    cells[cell] += 3 * data[pixel * 4] + 6 * data[pixel * 4 + 1] + data[pixel * 4 + 2];
  }
  const mean = cells.reduce((sum, cell) => sum + cell) / cells.length;
  const bits = cells.map((cell) => (cell < mean ? 1 : 0)).join("");

  const count = (selector) => document.querySelectorAll(selector).length;
  return {
    hash: BigInt(`0b${bits}`).toString(16).padStart(64, "0"),
    headings: count("h1, h2, h3, h4, h5, h6, [role=heading]"),
    links: count("a[href], [role=link]"),
    buttons: count("button, input[type=submit], [role=button]"),
    inputs: count("input:not([type=hidden], [type=submit]), select, textarea, [role=textbox]"),
    rows: count("tr, li, [role=row]"),
    images: count("img, svg"),
    dialogs: count("dialog[open], [role=dialog]"),
  };
})()
