import os
import shlex

HOW_TO_INSTALL = (
    "This package needs Node 20.19 or later and Paddock's command line. In a clone of Paddock, run "
    '"npm run tarballs -- docker" and "npm install --global --ignore-scripts ./tarballs/*.tgz". '
    'Or set PADDOCK_COMMAND to another way to start it, such as "node <clone>/apps/cli/dist/main.js".'
)


def server_command() -> list[str]:
    words = shlex.split(os.environ.get("PADDOCK_COMMAND", "")) or ["paddock"]
    return words if words[-1] == "serve" else [*words, "serve"]
