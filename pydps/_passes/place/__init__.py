"""The passes that move temporaries into other storage, so that copies can go."""
