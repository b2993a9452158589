// Saves what a player shows, entirely in the browser.

const OWN_ADDRESS = document.currentScript.src;

function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

// Copies the page's text letter by letter from where the browser laid it, so wrapping is kept.
function copyText(pen, part) {
  const walker = document.createTreeWalker(part, NodeFilter.SHOW_TEXT);
  const range = document.createRange();
  pen.textBaseline = "middle";
  while (walker.nextNode()) {
    const node = walker.currentNode;
    if (node.parentElement.closest(".lab-plot")) continue;
    const style = getComputedStyle(node.parentElement);
    const bounds = (node.parentElement.closest(".lab-body, .lab-key") ?? part).getBoundingClientRect();
    pen.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
    pen.fillStyle = style.color;
    for (const { segment, index } of new Intl.Segmenter().segment(node.data)) {
      range.setStart(node, index);
      range.setEnd(node, index + segment.length);
      const box = range.getBoundingClientRect();
      if (box.bottom > bounds.bottom + 4 || box.right > bounds.right + 1) continue;
      pen.fillText(segment, box.left, box.top + box.height / 2);
    }
  }
}

async function savePicture(player) {
  const [ratio, margin] = [2, 12];
  if (player.playing) player.rest();
  const plots = await Promise.all(
    player.panels.filter((panel) => panel.plot).map(async ({ plot, size }) => {
      const image = new Image();
      image.src = await Plotly.toImage(plot, { format: "svg", ...size });
      await image.decode();
      return [image, plot];
    }),
  );
  const box = player.root.getBoundingClientRect();
  const canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [box.width, box.height].map((side) => ratio * (side + 2 * margin));
  const pen = canvas.getContext("2d");
  pen.fillStyle = player.look.paper;
  pen.fillRect(0, 0, canvas.width, canvas.height);
  pen.setTransform(ratio, 0, 0, ratio, ratio * (margin - box.left), ratio * (margin - box.top));
  player.paint(ratio);
  const canvases = [...player.root.querySelectorAll("canvas")].map((layer) => [layer, layer]);
  for (const [image, owner] of [...canvases, ...plots]) {
    const { left, top, width, height } = owner.getBoundingClientRect();
    pen.drawImage(image, left, top, width, height);
  }
  player.paint();
  for (const part of player.root.querySelectorAll(".lab-scores, .lab-panel, .lab-where, .lab-caption")) copyText(pen, part);
  download(await new Promise((resolve) => canvas.toBlob(resolve)), `${player.cue.name}.png`);
}

// Scripts and data are embedded as base64, so no text in them can be taken for markup.
async function saveAnimation(player) {
  const base64 = (blob) =>
    new Promise((resolve) => {
      const reader = new FileReader();
      reader.onload = () => resolve(reader.result.split(",").at(-1));
      reader.readAsDataURL(blob);
    });
  const cue = new TextEncoder().encode(JSON.stringify({ ...player.cue, pinned: false, frame: player.told || player.last }));
  const packet = await base64(new Blob([new Uint32Array([cue.length, 0]), cue, player.packed]));
  const script = await base64(await (await fetch(OWN_ADDRESS)).blob());
  const { color } = getComputedStyle(player.root);
  const page = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Boundary Lab</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<style>body{margin:1rem;font-family:system-ui,sans-serif;background:${player.look.paper};color:${color};--lab-around:12rem}.lab-save{display:none}</style>
<body><script src="data:text/javascript;charset=utf-8;base64,${script}"></script>
<script>new BoundaryLab.Player(document.body).receive(Uint8Array.from(atob("${packet}"), (c) => c.charCodeAt(0)));</script>`;
  download(new Blob([page], { type: "text/html" }), `${player.cue.name}.html`);
}
