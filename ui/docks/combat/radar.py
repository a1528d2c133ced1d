"""The Radar dock: nearby entities, the player's vitals and burden, and the target's health."""

from PySide6.QtWidgets import QGridLayout, QWidget

from actors.messages.character import SheetChanged
from actors.messages.combat import AttackEnded, HealthMeasured
from actors.messages.interaction import Request, Select, SelectionChanged, Verb
from actors.messages.movement import Frame
from actors.messages.session import WorldReset
from actors.messages.social import FellowshipChanged
from actors.messages.world import EntityChanged, EntityRemoved
from ui.bus import UiBus
from ui.docks.combat.blips import blips
from ui.docks.combat.gauge import Gauge
from ui.docks.combat.radar_view import RadarView
from ui.docks.combat.view_model import CharacterViewModel
from ui.docks.live import LiveDock

_INTERVAL_MS = 100


class RadarDock(LiveDock):
    def __init__(self, bus: UiBus, view_model: CharacterViewModel) -> None:
        super().__init__("Radar", _INTERVAL_MS)
        self._view_model = view_model
        self.view = RadarView(view_model.world)
        self.health, self.stamina, self.mana = Gauge("#d9433b"), Gauge("#c99320"), Gauge("#3b7fe0")
        self.burden, self.target = Gauge("#7d8796"), Gauge("#d9433b")
        grid = QGridLayout(body := QWidget())
        grid.setContentsMargins(6, 6, 6, 6)
        grid.setSpacing(3)
        grid.addWidget(self.view, 0, 0, 1, 2)
        for index, gauge in enumerate((self.health, self.mana, self.stamina, self.burden)):
            grid.addWidget(gauge, 1 + index // 2, index % 2)
        grid.addWidget(self.target, 3, 0, 1, 2)
        policy = self.target.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.target.setSizePolicy(policy)
        self.setWidget(body)

        self.view.clicked.connect(lambda guid: bus.send(Select(guid=guid)))
        self.view.double_clicked.connect(lambda guid: bus.send(Request(verb=Verb.INTERACT, guid=guid)))
        self.refresh_on(bus, WorldReset, Frame, EntityChanged, EntityRemoved, FellowshipChanged)
        self.refresh_on(bus, SheetChanged, SelectionChanged, HealthMeasured, AttackEnded)

    def refresh(self) -> None:
        view_model, sheet = self._view_model, self._view_model.sheet
        self.view.show_blips(blips(view_model.world, view_model.leader))
        gauges = {"Health": self.health, "Stamina": self.stamina, "Mana": self.mana}
        for (title, gauge), vital in zip(gauges.items(), sheet.vitals, strict=True):
            reading = f"{vital.current}/{vital.maximum}" if vital.maximum else str(vital.current or "")
            gauge.set(title, reading, vital.fraction)
        load = max(sheet.burden, 0) / sheet.capacity if sheet.capacity > 0 else None
        self.burden.set("Burden", "" if load is None else f"{load:.0%}", min(load or 0.0, 1.0))
        self.target.setVisible((target := view_model.target) is not None)
        if target:
            creature, health = target
            self.target.set(" ".join(creature.name.split()), f"{health:.0%}", health)
