export default {
  render({ model, el }) {
    const waiting = new Map();
    model.on("msg:custom", ({ key, reply }) => {
      waiting.get(key)?.(reply);
      waiting.delete(key);
    });
    const ask = (action, given) =>
      new Promise((resolve) => {
        const key = String(Math.random()); // every view of the widget hears every reply
        waiting.set(key, resolve);
        try {
          model.send({ key, action, given });
        } catch {
          resolve({ error: "the notebook's kernel has stopped" });
        }
      });
    const picker = new Picker(el, ask);
    return () => picker.listening.abort();
  },
};
