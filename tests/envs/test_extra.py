import subprocess
import sys


def test_without_the_extra_the_error_says_how_to_install_it():
    code = "import sys; sys.modules['gymnasium'] = None; from carl_sc2.envs import battle_env"
    done = subprocess.run([sys.executable, "-P", "-c", code], capture_output=True, text=True)
    assert done.stderr.splitlines()[-1].endswith(
        "battle_env needs gymnasium; install it with: pip install 'carl-sc2[rl]'"
    )
