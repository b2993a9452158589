// Connects a player to Streamlit, which calls this again whenever the data or the theme changes.
export default function ({ parentElement, data, setStateValue }) {
  const player = (parentElement.player ??= loaded.then(() => new BoundaryLab.Player(parentElement)));
  player.then((ready) => ready.receive(new Uint8Array(data), setStateValue));
  return () => {
    delete parentElement.player;
    player.then((ready) => ready.remove());
  };
}
