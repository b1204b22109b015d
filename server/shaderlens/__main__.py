from shaderlens.cli.main import main

raise SystemExit(main())
