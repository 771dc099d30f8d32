from floodmark.cli import main

raise SystemExit(main())
