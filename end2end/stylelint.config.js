export default {
  extends: "stylelint-config-standard",
  rules: {
    // Rules are grouped by what they draw, and most selectors that share a last part never meet.
    "no-descending-specificity": null,
  },
};
