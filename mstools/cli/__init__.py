"""The command line. Modules here import only Click at the top, so that help is instant."""
