// Streamlit's own way to write the address adds a history entry for every move of a slider.

/** @type {import("./loader.js").Component<{ query: string }>} */
export default ({ data }) => {
  history.replaceState(history.state, "", location.pathname + (data.query && `?${data.query}`));
};
