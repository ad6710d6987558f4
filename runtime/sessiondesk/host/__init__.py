"""The browser host: runs hosted sessions' browsers and puts every write that they make through the desk's gate."""
