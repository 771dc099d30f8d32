"""Where `render` finds the plan."""

from floodmark.repair.plan import Plan as Plan
