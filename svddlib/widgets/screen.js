// A press that travels fewer screen pixels than this is a click, not a stroke.
const CLICK_TRAVEL = 4;

function render({ model, el }) {
  el.classList.add("svdd-screen");
  el.innerHTML = `
    <div class="svdd-picture">
      <img alt="The explorer's picture" draggable="false">
      <svg viewBox="0 0 1 1" preserveAspectRatio="none"><polyline /></svg>
      <span class="svdd-busy">Working…</span>
    </div>
    <div class="svdd-message" role="alert"></div>
    <div class="svdd-readout" aria-live="polite"></div>`;
  const image = el.querySelector("img");
  const trail = el.querySelector("polyline");

  const show = {
    picture() {
      image.src = model.get("picture");
    },
    readout() {
      el.querySelector(".svdd-readout").textContent = model.get("readout");
    },
    message() {
      el.querySelector(".svdd-message").textContent = model.get("message");
      el.classList.toggle("svdd-stale", model.get("message") !== "");
    },
    busy() {
      el.setAttribute("aria-busy", model.get("busy"));
      if (!model.get("busy") && !path) trail.setAttribute("points", "");
    },
  };

  // The stroke is drawn here as it grows and sent when it ends, so the kernel is never behind the mouse.
  let path = null;
  let travel = 0;
  const extend = (event) => {
    const box = image.getBoundingClientRect();
    const [x, y] = [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
    path.push([x, y]);
    travel = Math.max(travel, Math.hypot((x - path[0][0]) * box.width, (y - path[0][1]) * box.height));
  };
  if (model.get("clicks") || model.get("strokes")) {
    el.classList.toggle("svdd-clicks", model.get("clicks"));
    el.classList.toggle("svdd-strokes", model.get("strokes"));
    image.onpointerdown = (event) => {
      if (event.button !== 0) return;
      image.setPointerCapture(event.pointerId);
      [path, travel] = [[], 0];
      extend(event);
    };
    image.onpointermove = (event) => {
      if (!path || !model.get("strokes")) return;
      extend(event);
      trail.setAttribute("points", path.join(" "));
    };
    image.onpointerup = () => {
      if (path) model.send({ path: travel < CLICK_TRAVEL ? path.slice(0, 1) : path });
      path = null;
    };
    image.onpointercancel = () => {
      path = null;
      show.busy();
    };
  }

  for (const [name, update] of Object.entries(show)) {
    model.on(`change:${name}`, update);
    update();
  }
}

export default { render };
