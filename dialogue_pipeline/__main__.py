from dialogue_pipeline.cli.main import main

main()
