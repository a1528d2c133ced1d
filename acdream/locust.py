"""Load tests on Locust, which `pip install acdream[locust]` installs. Importing it makes gevent patch the process."""

from app.client.load_testing import CharacterUser as CharacterUser
