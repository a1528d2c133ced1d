"""Rules about how a request ended."""

from actors.actions.rule import Rule
from actors.actions.stories.arrivals import Passage
from actors.actions.stories.fighting import Attack
from actors.actions.stories.using import EndsWithUseDone
from actors.actions.stories.walking import Approach
from actors.actions.story import Role, Story
from actors.messages.actions import Status
from physics.collision.land import LibraryLand
from physics.coordinates import Pose, is_indoors
from protocol.messages.movement import Jump, MoveToState


def _as_success(story: Story) -> str:
    """Returns the end of a sentence about a failure that the server's reply hides."""
    is_hidden = isinstance(story, EndsWithUseDone) and story.reply and not story.error
    return ", but the server's UseDone reported success" if is_hidden else ""


class Refused(Rule, name="refused"):
    def judge(self, story: Story) -> str | None:
        status, reason = story.verdict()
        return f"It was refused, and {reason[0].lower()}{reason[1:]}" if status is Status.REFUSED else None


class Locked(Rule, name="locked"):
    def judge(self, story: Story) -> str | None:
        if story.verdict().status is not Status.LOCKED:
            return None
        signs = (each.step.text for each in story.evidence if each.clue.role is Role.LOCK and story.counts(each))
        sign = max(signs, key=len).removesuffix(".")
        return f"It is locked ({sign[0].lower()}{sign[1:]}){_as_success(story)}."


class CancelledByMoving(Rule, name="cancelled-by-moving"):
    def judge(self, story: Story) -> str | None:
        cause = story.interruption() if isinstance(story, Approach) and not isinstance(story, Attack) else None
        if not (cause and isinstance(cause.traffic.message, MoveToState | Jump)):
            return None
        if story.verdict().status is not Status.CANCELLED:
            return None
        delay = cause.step.time - story.first.time
        return (
            f"It was cancelled by the client's {cause.step.name} {delay:.2f} s after the request{_as_success(story)}."
        )


class TargetGone(Rule, name="target-gone"):
    def judge(self, story: Story) -> str | None:
        gone = story.find(Role.GONE) if story.verdict().status is Status.GONE else None
        return gone and f"It was gone before the character got there, because {gone.step.text.lower()}"


class WalkNeverArrived(Rule, name="walk-never-arrived"):
    def judge(self, story: Story) -> str | None:
        if not isinstance(story, Approach) or story.verdict().status is not Status.NEVER_ARRIVED:
            return None
        waited = (story.reply.step.time if story.reply else self.context.now) - story.ordered_at
        sentence = f"The ordered walk never arrived in {waited:.0f} s"
        if story.goal and story.pose:
            sentence += f": the goal was still {story.distance:.1f} m away and {self._height(story.goal, story.pose)}"
        return f"{sentence}{_as_success(story)}."

    def _height(self, goal: Pose, feet: Pose) -> str:
        library = self.context.library
        terrain = LibraryLand(library).height_at(goal.x, goal.y) if library and not is_indoors(goal.cell) else None
        height = round(goal.z - (feet.z if terrain is None else terrain), 1)
        ground = "the ground" if terrain is not None else "the ground at the character's feet"
        return f"{abs(height):.1f} m {'below' if height < 0 else 'above'} {ground}"


class Stalled(Rule, name="teleport-stalled"):
    def judge(self, story: Story) -> str | None:
        if isinstance(story, Passage) and story.is_overdue and story.awaited:
            return f"It stalled, because {story.awaited.name} never came."
        if isinstance(story, Passage) and story.stall:
            return f"It stalled for {story.stall[1]:.0f} s, waiting for {story.stall[0].name}."
        return None


class Unanswered(Rule, name="unanswered"):
    def judge(self, story: Story) -> str | None:
        status, text = story.verdict()
        return text if status is Status.UNANSWERED else None
