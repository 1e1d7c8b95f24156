"""The opinion model's recipe: for the bundled models (`build`), and for users' own labels (`tuning`)."""
