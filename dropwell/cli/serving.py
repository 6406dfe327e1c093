"""The `serve` command."""

import os
from argparse import Namespace

from dropwell.app import create_app
from dropwell.cli.files import GOOD, load_game
from dropwell.web.server.serving import serve_forever


def serve(options: Namespace) -> int:
    game = load_game(options.game) if options.game else None
    app = create_app(
        run_programs=options.run_programs,
        game=game.name_or_text if game else "",
        algorithm=not options.no_algorithm,
        class_key=options.class_key or os.environ.get("DROPWELL_CLASS_KEY", ""),
    )
    serve_forever(app, options.host, options.port, opens_browser=options.is_plain)
    return GOOD
