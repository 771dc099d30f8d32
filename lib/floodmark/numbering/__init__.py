"""Who has taken which number, and handing out the next one."""
