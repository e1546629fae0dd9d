"""What a signed-in person sees: one module a view or a part of one."""
