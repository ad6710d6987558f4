// Shows a hosted browser's windows live: the chosen one large, and all of them small when there are several.
// drive.js adds the person's input, through `remote`.
const remote = (() => {
  const OUT_OF_DATE = 4000;
  const ID_LENGTH = 32;
  const PAUSE = { chosen: 40, small: 500 };
  const byId = (id) => document.getElementById(id);
  const [screen, list, { mode }] = [byId("screen"), byId("windows"), byId("watch").dataset];
  const tasks = JSON.parse(byId("tasks").textContent);
  const items = new Map();
  let socket, chosen, leaving, seen = { windows: [] };

  function connect() {
    const query = new URLSearchParams({ context: document.body.dataset.context, mode });
    socket = new WebSocket(`${location.origin.replace("http", "ws")}${location.pathname}?${query}`);
    socket.onopen = () => screen.dispatchEvent(new Event("connected"));
    socket.onmessage = ({ data }) => (typeof data === "string" ? update(JSON.parse(data)) : paint(data));
    socket.onclose = ({ code }) => {
      showConnection("closed");
      if (code !== OUT_OF_DATE) setTimeout(connect, 1000);
      else if (!leaving) location.replace(location.pathname);
    };
  }

  function send(message) {
    if (socket.readyState === WebSocket.OPEN) socket.send(message);
  }

  function showConnection(state) {
    for (const tag of byId("connection").children) tag.hidden = tag.dataset.when !== state;
  }

  function update(next) {
    const ids = next.windows.map(({ id }) => id);
    const opened = ids.filter((id) => !items.has(id));
    seen = next;
    for (const [id, item] of items) if (!ids.includes(id) && items.delete(id)) item.remove();
    next.windows.forEach(describe);
    list.hidden = ids.length < 2;
    showConnection("open");
    // A pop-up of the person's own comes to the front, as it would in their browser.
    if (mode === "drive" && opened.length) choose(opened.at(-1));
    else choose(ids.includes(chosen) ? chosen : (next.windows.findLast(({ origin }) => origin)?.id ?? ids.at(-1)));
  }

  function describe({ id, lease, origin, path }) {
    if (!items.has(id)) {
      items.set(id, list.appendChild(byId("thumbnail").content.firstElementChild.cloneNode(true)));
      items.get(id).onclick = () => choose(id);
    }
    const [title, address] = items.get(id).querySelectorAll("q, small");
    title.textContent = tasks[lease] ?? "";
    title.hidden = !title.textContent;
    address.textContent = origin ? origin.split("//")[1] + path : address.dataset.blank;
  }

  function choose(id) {
    const shown = seen.windows.find((each) => each.id === id);
    if (shown && id !== chosen) copy(items.get(id).querySelector("canvas"), screen);
    chosen = id;
    for (const [each, item] of items) item.firstElementChild.ariaPressed = each === id;
    byId("control").elements.window.value = id ?? "";
    byId("origin").textContent = shown?.origin ?? "";
    byId("path").textContent = shown?.path ?? "";
    byId("elsewhere").hidden = !(mode === "drive" && shown?.elsewhere);
    for (const reason of ["denied", "unchecked"]) byId(reason).hidden = seen.stopped !== reason;
    screen.hidden = !shown;
    byId("no-window").hidden = Boolean(shown);
    screen.dispatchEvent(new CustomEvent("shown", { detail: shown }));
  }

  async function paint(message) {
    const name = message.slice(0, ID_LENGTH);
    const id = await name.text();
    try {
      const picture = await createImageBitmap(message.slice(ID_LENGTH));
      if (items.has(id)) copy(picture, items.get(id).querySelector("canvas"));
      if (id === chosen) copy(picture, screen);
      picture.close();
    } finally {
      // A hidden tab gets no animation frames, and so no pictures.
      setTimeout(requestAnimationFrame, id === chosen ? PAUSE.chosen : PAUSE.small, () => send(name));
    }
  }

  function copy(picture, canvas) {
    if (canvas.width !== picture.width || canvas.height !== picture.height) {
      Object.assign(canvas, { width: picture.width, height: picture.height });
    }
    canvas.getContext("2d").drawImage(picture, 0, 0);
  }

  // Its own form changes who has control, and a reload must not overtake the form's reply.
  byId("control").addEventListener("submit", () => (leaving = true));
  connect();
  return { screen, act: (gesture) => send(JSON.stringify({ window: chosen, ...gesture })) };
})();
