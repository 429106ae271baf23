from cliff_tui.cli.main import main

main()
