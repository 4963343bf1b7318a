"""Small invented corpora in the real formats."""

import io
import json
import random
import tarfile

VENUES = [
    {"name": name, "food": food, "area": area, "pricerange": price, "phone": f"01632 96010{number}"}
    | {"address": f"{number + 1} Weir Lane", "postcode": f"M.W {number + 1}, 7 A.B"}
    for number, (name, food, area, price) in enumerate(
        [
            ("jade heron", "chinese", "north", "cheap"),
            ("paper crane", "chinese", "south", "expensive"),
            ("nonna velia", "italian", "north", "expensive"),
            ("il picchio", "italian", "centre", "cheap"),
            ("baan sorrel", "thai", "south", "cheap"),
            ("peacock mill", "indian", "centre", "moderate"),
        ]
    )
]
VALUES = {slot: sorted({venue[slot] for venue in VENUES}) for slot in ("food", "pricerange", "area", "name")}
VALUES["food"].append("klingon")
REQUESTABLE = ["addr", "area", "food", "phone", "pricerange", "postcode", "name"]
SPLITS = {"train": range(40), "dev": range(40, 48), "test": range(48, 56)}


def act(kind, *pairs):
    return {"act": kind, "slots": [list(pair) for pair in pairs]}


def script(number):
    """(system acts, system text, user text, user acts) for each turn of one call."""
    venue = VENUES[number % len(VENUES)]
    name, food, area = venue["name"], venue["food"], venue["area"]
    offer = act("offer", ("name", name))
    opening = [act("welcomemsg")], "Hello , how may I help?"
    turns = []
    if number % 4 == 0:
        turns.append((*opening, "klingon food", [act("inform", ("food", "klingon"))]))
        opening = [act("canthelp", ("food", "klingon"))], "There is no place with klingon food"
    turns.append(
        (*opening, random.Random(number).choice([f"{food} food", f"i want {food}"]), [act("inform", ("food", food))])
    )
    turns.append(([act("request", ("slot", "area"))], "Where in town?", area, [act("inform", ("area", area))]))
    facts = [offer, act("inform", ("food", food)), act("inform", ("area", area))]
    asked = "postcode" if number % 5 == 0 else "phone"
    turns.append(
        (facts, f"{name} has {food} food in the {area}", f"the {asked} please", [act("request", ("slot", asked))])
    )
    told = [offer, act("inform", (asked, venue[asked].partition(",")[0].lower()))]
    turns.append((told, f"The {asked} of {name} is {venue[asked]} .", "good bye", [act("bye")]))
    return venue, asked, turns


def call(number):
    venue, asked, turns = script(number)
    log = {"session-id": f"voip-{number}", "system-specific": {"dialog-manager": number % 2}, "turns": []}
    goal = {"constraints": [["food", venue["food"]], ["area", venue["area"]]], "request-slots": [asked], "text": ""}
    label = {
        "session-id": f"voip-{number}",
        "task-information": {"goal": goal, "feedback": {"success": True}},
        "turns": [],
    }
    goals = {}
    for index, (acts, text, said, meant) in enumerate(turns):
        heard = {"asr-hyps": [{"asr-hyp": said, "score": -0.1}, {"asr-hyp": f"uh {said[1:]}", "score": -2.4}]}
        live = heard | {"slu-hyps": [{"slu-hyp": meant, "score": 0.9}, {"slu-hyp": [], "score": 0.1}]}
        output = {"transcript": text, "dialog-acts": acts}
        log["turns"].append(
            {"turn-index": index, "output": output, "input": {"live": live, "batch": heard | {"cnet": []}}}
        )
        goals = goals | {slot: value for a in meant if a["act"] == "inform" for slot, value in a["slots"]}
        requests = [a["slots"][0][1] for a in meant if a["act"] == "request"]
        label["turns"].append(
            {"transcription": said, "goal-labels": goals, "requested-slots": requests, "semantics": {"json": meant}}
        )
    return log, label


def dstc2_files():
    """The members of the two archives."""
    archives = {"dstc2_traindev.tar.gz": {}, "dstc2_test.tar.gz": {}}
    for split, numbers in SPLITS.items():
        files = archives["dstc2_test.tar.gz" if split == "test" else "dstc2_traindev.tar.gz"]
        files[f"scripts/config/dstc2_{split}.flist"] = "".join(f"Mar13_S0/voip-{n}\n" for n in numbers).encode()
        for number in numbers:
            for name, content in zip(("log", "label"), call(number), strict=True):
                files[f"data/Mar13_S0/voip-{number}/{name}.json"] = json.dumps(content, indent=1).encode()
    ontology = json.dumps({"informable": VALUES, "requestable": REQUESTABLE})
    archives["dstc2_traindev.tar.gz"]["scripts/config/ontology_dstc2.json"] = ontology.encode()
    return archives


def write_archive(path, files):
    with tarfile.open(path, "w:gz") as archive:
        for name, content in files.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))


def write_table(folder):
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "CamRest.json").write_text("# invented\n" + json.dumps(VENUES))


def write_dstc2(folder, layout="archives"):
    write_table(folder)
    for archive, files in dstc2_files().items():
        if layout == "archives":
            write_archive(folder / archive, files)
            continue
        for name, content in files.items():
            path = folder / (archive.partition(".")[0] if layout == "side by side" else "") / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
    return folder


def write_woz(folder):
    folder.mkdir()
    informable = {
        "request": ["phone"],
        "food": VALUES["food"],
        "price range": VALUES["pricerange"],
        "area": VALUES["area"],
    }
    (folder / "ontology_dstc2_en.json").write_text(
        json.dumps({"informable": informable, "requestable": ["phone", "address"]})
    )
    for name, numbers in zip(("train", "validate", "test"), SPLITS.values(), strict=True):
        dialogues = []
        for number in numbers:
            venue = VENUES[number % len(VENUES)]
            wishes = [["price range", " " + venue["pricerange"]], ["area", venue["area"].replace("centre", "center")]]
            turns = [
                ("", [], f"Something {venue['pricerange']}, please.", wishes[:1], wishes[:1]),
                ("Where?", ["area"], f"The {venue['area']}. Address?", [wishes[1], ["request", "address"]], wishes),
            ]
            keys = "system_transcript", "system_acts", "transcript", "turn_label", "belief_state"
            turns = [(*turn[:4], [{"act": "inform", "slots": [wish]} for wish in turn[4]]) for turn in turns]
            dialogues.append(
                {"dialogue_idx": number, "dialogue": [dict(zip(keys, turn, strict=True)) for turn in turns]}
            )
        (folder / f"woz_{name}_en.json").write_text(json.dumps(dialogues))
    return folder


def write_camrest(folder):
    write_table(folder)
    informable = {slot: values for slot, values in VALUES.items() if slot != "name"}
    ontology = {"informable": informable, "requestable": {"address": [], "phone": [], "postcode": []}}
    (folder / "CamRestOTGY.json").write_text(json.dumps(ontology))
    (folder / "CamRestHDCSemiDict.json").write_text(json.dumps({"cheap": ["thrifty"], "phone": ["blower"]}))
    dialogues = []
    for number in range(40):
        venue = VENUES[number % len(VENUES)]
        wishes = [["food", venue["food"]], ["area", venue["area"]]]
        informs = [act("inform", wish) for wish in wishes]
        turns = [
            (f"{venue['food']} in the {venue['area']}?", informs, f"{venue['name']} is in the {venue['area']}."),
            ("Their phone?", [*informs, act("inform", ("slot", "phone"))], f"The phone is {venue['phone']}."),
        ]
        dial = [
            {"usr": {"transcript": said, "slu": slu}, "sys": {"sent": reply, "DA": []}} for said, slu, reply in turns
        ]
        goal = {"constraints": wishes, "request-slots": ["phone"]}
        dialogues.append({"dialogue_id": number, "dial": dial, "goal": goal, "finished": number != 39})
    (folder / "CamRest676.json").write_text("# invented\n" + json.dumps(dialogues))
    return folder
