"""Runs the program, and prints each resource that it registers."""

import runpy

import pulumi


class Printer(pulumi.runtime.Mocks):
    def new_resource(self, args):
        # One write, since resources register on several threads.
        print(f"{args.typ} {args.name} {args.inputs}\n", end="")
        return args.name, {"metadata": {"name": args.name}, **args.inputs}

    def call(self, args):
        return {}


@pulumi.runtime.test
def program():
    runpy.run_path("__main__.py")


pulumi.runtime.set_mocks(Printer())
program()
