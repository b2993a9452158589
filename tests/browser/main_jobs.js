// The main jobs, done from inside the page so that any browser can run them. Gives what it saw.
// @ts-nocheck
(async () => {
  const find = (selector) => document.querySelector(selector);
  const until = async (what, test) => {
    for (let tries = 0; !test(); tries++) {
      if (tries > 600) throw new Error(`never: ${what}`);
      await new Promise((resolve) => setTimeout(resolve, 100));
    }
    return test();
  };
  const errors = [];
  addEventListener("error", ({ message }) => errors.push(message));
  const player = await until("a scene", () => find(".lab-player[data-scene]"));
  await until("the address", () => location.search.includes("rate="));

  const map = find(".lab-marks");
  const { data } = map.getContext("2d").getImageData(0, 0, map.width, map.height);
  // The map's tints are see-through, so only a marker is solid and strongly blue.
  const hasPoints = data.some(
    (alpha, i) => i % 4 === 3 && alpha === 255 && data[i - 1] > data[i - 3] + 120,
  );

  find('[data-do="play"]').click();
  await until("playing", () => player.dataset.frame > 1);

  const before = player.dataset.scene;
  const slider = find('[role="slider"][aria-label="Polynomial degree"]');
  slider.value = 2;
  slider.dispatchEvent(new Event("input"));
  await until("a new scene", () => player.dataset.scene !== before);
  await until("the new address", () => location.search.includes("degree=3"));

  find(".lab-enlarge").click();
  await until("a wide map", () => map.clientWidth > 0.9 * player.clientWidth);

  find(".st-key-share button").click();
  await until("a QR code", () => find(".lab-share img").naturalWidth);
  find(".lab-share").close();

  const files = new DataTransfer();
  const rows = Array.from(
    { length: 60 },
    (_, i) => `${(i * 37) % 61},${(i * 11) % 17},${i % 3 ? "yes" : "no"}`,
  );
  files.items.add(new File([["height,width,kept", ...rows].join("\n")], "small.csv"));
  const box = find("input[type=file]");
  box.files = files.files;
  box.dispatchEvent(new Event("change", { bubbles: true }));
  await until("the table's map", () => find(".lab-plot")?.textContent.includes("height"));

  [...document.querySelectorAll("a")].find((link) => link.pathname === "/tree").click();
  await until("the tree", () => find('[class*="st-key-player-tree"] .lab-player[data-scene]'));
  return { hasPoints, errors };
})().then(JSON.stringify, String);
