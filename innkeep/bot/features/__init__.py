"""The built-in features. Each module is a plugin, on the same terms as an installed one."""
