new Picker(document.body, async (action, given) => {
  try {
    const response = await fetch("ask", { method: "POST", body: JSON.stringify({ action, given }) });
    return response.ok ? await response.json() : { error: `touchline pick answered ${response.status}` };
  } catch {
    return { error: "touchline pick does not answer; it may have been stopped" };
  }
});
