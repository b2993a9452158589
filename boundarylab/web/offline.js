// Starts the players of a page that figures/offline.py made.

import { splitPacket } from "./packet.js";
import { Player } from "./player/player.js";

const PRINT_RATIO = 3; // of a printer's dots to the page's pixels

for (const slot of document.querySelectorAll("[data-packet]")) {
  const bytes = atob(slot.getAttribute("data-packet") ?? "");
  const { head, body } = splitPacket(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
  const player = new Player(slot);
  player.show(head, body);
  addEventListener("beforeprint", () => player.stage.paint(player.time, PRINT_RATIO));
}
