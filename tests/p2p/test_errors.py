import ast
import re
from pathlib import Path

import p2p


def test_no_error_of_a_node_names_a_flag_or_a_command():
    trees = [ast.parse(path.read_bytes()) for path in Path(p2p.__file__).parent.rglob("*.py")]
    calls = [node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args]
    errors = [call.args[0] for call in calls if re.fullmatch(r"([a-z]+\.)?(?!Text)[A-Z]\w+", ast.unparse(call.func))]
    sentences = [each.value for each in errors if isinstance(each, ast.Constant) and isinstance(each.value, str)]
    assert len(sentences) > 50
    assert [each for each in sentences if re.search(r"(^| )--[a-z]|'nodealer [a-z]", each)] == []
