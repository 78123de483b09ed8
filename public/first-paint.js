// Runs before the first paint, so that the page never shows the wrong theme or wallpaper.
// The keys are those of app/src/ui/preferences.rs.
try {
  const root = document.documentElement;
  const { theme, lang, wallpaper, photoColour } = JSON.parse(localStorage.getItem("relay.preferences")) ?? {};
  if (theme === "light" || (theme === "system" && !matchMedia("(prefers-color-scheme: dark)").matches)) {
    root.dataset.theme = "light";
  }
  if (typeof wallpaper === "string") root.dataset.wallpaper = wallpaper;
  if (typeof photoColour === "string") root.style.setProperty("--photo-colour", photoColour);
  // The server knows neither of these, so its windows wait unseen until they are put right.
  if (localStorage.getItem("relay.layout") || (lang && lang !== root.lang)) root.dataset.restoring = "";
} catch {
  // Blocked or damaged storage leaves the defaults.
}
