"""Is only checked. Each "type: ignore" stands on a mistake that mypy must find."""

from typing import assert_type

import pulumi
import pulumi_awkward as awkward
import pulumi_cert_manager as certmanager
import pulumi_kubernetes as k8s
from pulumi_orchard import Orchard, readiness
from pulumi_orchard.orchard import v1

grove = v1.Grove("grove")
tree = v1.Tree("a", spec={"species": "Pear", "grove_ref": grove.ref(), "height": readiness.NULL})
v1.Tree("b", spec=v1.TreeSpecArgs(species=v1.TreeSpecSpecies.PEAR, grove_ref=grove.ref()))
v1.Tree("c", spec={"species": "Pear"}, metadata=k8s.meta.v1.ObjectMetaArgs(name="c"))
v1.Tree("d", readiness.gate(), spec={"species": "Pear"}, wait_for=["Ready"], deadline="5m")
v1.TreePatch("e", spec={"height": 1}, metadata={"name": "e"})
awkward.pulumi.v1.Object("f", spec={"open": {"known": "a", "more": 1}, "port": 80})
certmanager.CertManager("g", tolerations=[{"key": "infra"}], webhook={"replica_count": 2})
spec: v1.TreeSpecArgsDict = {"species": "Pear"}

assert_type(tree.spec, pulumi.Output[v1.TreeSpec])
assert_type(v1.Tree.get("h", "east/oak"), v1.Tree)
assert_type(Orchard("i").status.apply(lambda status: status.revision), pulumi.Output[int])

v1.Tree("no spec")  # type: ignore[call-arg]
v1.Tree("no species", spec={"height": 1})  # type: ignore[arg-type]
v1.Tree("misspelt", spec={"species": "Pear", "hieght": 1})  # type: ignore[arg-type]
v1.Tree("no member", spec={"species": "Oak"})  # type: ignore[arg-type]
v1.Tree("wrong type", spec={"species": "Pear", "height": "1"})  # type: ignore[arg-type]
v1.Tree("core", spec=spec, metadata={"nmae": "a"})  # type: ignore[arg-type]
v1.TreeSpecArgs(height=1)  # type: ignore[call-arg]
v1.Treee("no such kind")  # type: ignore[attr-defined]
certmanager.CertManager("misspelt", replica_cuont=2)  # type: ignore[call-arg]
certmanager.CertManager("option", helm_options={"namespce": "a"})  # type: ignore[arg-type]
