from sumtrace.cli.main import main

main()
