"""What the SDKs send and read back: resources_test.py MANIFESTS."""

import runpy
import subprocess
import sys
import unittest
from pathlib import Path

import pulumi
import pulumi_awkward as awkward
import pulumi_cert_manager as certmanager
import pulumi_kubernetes as k8s
import pulumi_orchard as orchard
import yaml
from mocks import register, secret
from pulumi_orchard import readiness
from pulumi_orchard.orchard import v1

PEAR = {"species": "Pear"}
UNKNOWN = "04da6b54-80e4-46f7-96ec-b56ff0331ba9"


def sent(program, **settings):
    def main():
        program()

    return register(main, **settings)


def spec_of(**arguments):
    return sent(lambda: v1.Tree("tree", **arguments))["tree"].inputs["spec"]


class Sending(unittest.TestCase):
    def test_unset_is_left_out_and_empty_is_sent(self):
        nothing = lambda: pulumi.Output.secret(None)  # noqa: E731
        spec = {**PEAR, "height": 0, "netted": False, "tags": {}, "grove_ref": None}
        metadata = lambda: {"name": nothing(), "finalizers": [nothing(), None, "a"]}  # noqa: E731
        tree = sent(lambda: v1.Tree("tree", spec=spec, metadata=metadata()))["tree"]
        self.assertEqual(tree.inputs["spec"], {**PEAR, "height": 0, "netted": False, "tags": {}})
        self.assertEqual(tree.inputs["metadata"], {"finalizers": ["a"]})
        self.assertEqual(tree.type, "kubernetes:orchard.example.com/v1:Tree")
        self.assertRegex(tree.version, r"^4\.")

    def test_args_classes_and_dicts_are_alike(self):
        as_class = v1.TreeSpecArgs(
            species=v1.TreeSpecSpecies.PEAR, grove_ref=v1.TreeSpecGroveRefArgs(name="east")
        )
        want = {**PEAR, "groveRef": {"name": "east"}}
        self.assertEqual(spec_of(spec=as_class), want)
        self.assertEqual(spec_of(spec={**PEAR, "grove_ref": {"name": "east"}}), want)
        metadata = k8s.meta.v1.ObjectMetaArgs(generate_name="oak-")
        tree = sent(lambda: v1.Tree("tree", spec=PEAR, metadata=metadata))["tree"]
        self.assertEqual(tree.inputs["metadata"], {"generateName": "oak-"})

    def test_fields_inside_an_output_get_their_wire_names(self):
        def program():
            v1.Tree("tree", spec=pulumi.Output.secret({**PEAR, "grove_ref": {"name": "east"}}))

        want = secret({**PEAR, "groveRef": {"name": "east"}})
        self.assertEqual(sent(program)["tree"].inputs["spec"], want)

    def test_keys_of_maps_and_open_objects_keep_their_spelling(self):
        spec = {"raw": {"a_b": {"cD": 1}}, "open": {"known": "a", "some_more": 1}}
        got = sent(lambda: awkward.pulumi.v1.Object("o", spec=spec))["o"].inputs["spec"]
        self.assertEqual(got, spec)

    def test_every_field_has_a_name(self):
        spec = {"pulumi_field": "a", "x404": "b", "class_": "c", "xx": {"k": "d"}, "ref": "e"}
        spec |= {"proxy_url": "f", "proxy_url_field": "g", "pg_interval": 1}
        got = sent(lambda: awkward.pulumi.v1.Object("o", spec=spec, id_field="h"))["o"].inputs
        want = {"pulumi": "a", "404": "b", "class": "c", "-XX": {"k": "d"}, "$ref": "e"}
        want |= {"proxyUrl": "f", "proxyURL": "g", "pg.interval": 1}
        self.assertEqual((got["spec"], got["id"]), (want, "h"))

    def test_null_and_other_fields(self):
        other = {"spec": {"newField": True}}
        got = spec_of(spec={**PEAR, "height": readiness.NULL}, other_fields=other)
        self.assertEqual(got, {**PEAR, "height": None, "newField": True})

    def test_waits_leave_secrets_and_unknowns_where_they_stand(self):
        def program():
            labels = {"a": pulumi.Output.secret("s"), "b": pulumi.Output.from_input(pulumi.UNKNOWN)}
            waits = {"wait_for": "Ready", "wait_for_field": {"status.row": 7}, "deadline": "5m"}
            v1.Tree("tree", spec=PEAR, metadata={"labels": labels}, **waits)

        tree = sent(program, preview=True)["tree"]
        annotations = {"pulumi.com/waitFor": '["condition=Ready","jsonpath={.status.row}=7"]'}
        want = {"labels": {"a": secret("s"), "b": UNKNOWN}, "annotations": annotations}
        self.assertEqual((tree.inputs["metadata"], tree.timeout), (want, "5m"))

    def test_a_renamed_resource_may_change_its_version_too(self):
        opts = pulumi.ResourceOptions(aliases=[pulumi.Alias(name="before")])
        aliases = sent(lambda: v1.Tree("tree", spec=PEAR, opts=opts))["tree"].aliases
        self.assertIn(("before", "kubernetes:orchard.example.com/v1beta1:Tree"), aliases)
        self.assertEqual(len(opts.aliases), 1)

    def test_a_patch_needs_no_field(self):
        patch = sent(lambda: v1.TreePatch("tree", spec={"height": 1}))["tree"]
        self.assertEqual(patch.type, "kubernetes:orchard.example.com/v1:TreePatch")
        self.assertEqual((patch.inputs["kind"], patch.inputs["spec"]), ("Tree", {"height": 1}))

    def test_a_component_sends_its_values(self):
        def program():
            options = {"create_namespace": True, "values": {"a_b": readiness.NULL}}
            certmanager.CertManager("cm", webhook={"replica_count": 2}, helm_options=options)

        component = sent(program)["cm"]
        self.assertEqual(component.type, "kubernetes-cert-manager:index:CertManager")
        options = {"createNamespace": True, "values": {"a_b": None}}
        want = {"values": {"webhook": {"replicaCount": 2}}, "helmOptions": options}
        self.assertEqual(component.inputs, want)

    def test_a_converted_program_registers_exactly_its_manifests(self):
        registered = sent(lambda: runpy.run_path("converted.py"))
        got = [registered[name].inputs for name in ("odd", "converted", "untyped")]
        self.assertEqual(got, list(yaml.safe_load_all(Path(sys.argv[1]).read_text())))


class Mistakes(unittest.TestCase):
    def refused(self, text, make):
        def program():
            with self.assertRaisesRegex((TypeError, ValueError), text):
                make()

        self.assertEqual(register(program), {})

    def test_missing_fields_have_their_paths(self):
        want = 'Certificate "web": missing required fields spec.issuer_ref.name, spec.secret_name'
        make = certmanager.certmanager.v1.Certificate
        self.refused(want, lambda: make("web", spec={"issuer_ref": {}}))

    def test_a_misspelt_field_has_advice(self):
        want = "Tree \"oak\".spec has no field 'hieght'; did you mean 'height'"
        self.refused(want, lambda: v1.TreePatch("oak", spec={"hieght": 1}))

    def test_an_integer_is_never_rounded(self):
        spec = {**PEAR, "height": 2**53 + 1}
        self.refused("spec.height: the integer", lambda: v1.Tree("oak", spec=spec))


class Reading(unittest.TestCase):
    def test_outputs_have_their_classes(self):
        seen = []

        def program():
            tree = v1.Tree("tree", spec={**PEAR, "grove_ref": {"name": "east"}})
            tree.spec.apply(
                lambda spec: seen.append((type(spec), spec.grove_ref.name, spec.height))
            )
            tree.status.row.apply(lambda row: seen.append(repr(row)))
            v1.Tree.get("other", "east/oak").metadata.name.apply(seen.append)

        self.assertEqual(list(register(program)), ["tree"])
        self.assertCountEqual(seen, [(v1.TreeSpec, "east", None), "7", "other"])

    def test_a_reference_names_its_object_and_is_a_dependency(self):
        def program():
            orchard.Orchard("orchard")
            v1.Tree("tree", spec={**PEAR, "grove_ref": v1.Grove("grove").ref()})

        tree = register(program)["tree"]
        want = {"name": "grove", "kind": "Grove", "group": "orchard.example.com"}
        self.assertEqual((tree.inputs["spec"]["groveRef"], tree.dependencies), (want, ["grove"]))


class Loading(unittest.TestCase):
    def test_a_version_loads_no_types_and_no_other_group(self):
        code = "import sys, pulumi_cert_manager as c; c.acme.v1.Order; print(*sys.modules)"
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
        self.assertIn("pulumi_cert_manager.acme.v1", loaded)
        self.assertNotRegex(loaded, r"manager\._(types|assets|component)|certmanager|_kubernetes")


unittest.main(argv=sys.argv[:1])
