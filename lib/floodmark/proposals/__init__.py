"""The `PROP-` workflow, and hermit, the agent harness that it comes from. The core knows neither."""
