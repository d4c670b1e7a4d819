package pipeline_test

import (
	"io"
	"log"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/google/go-containerregistry/pkg/registry"
)

func TestLockMakesARunReproducible(t *testing.T) {
	t.Parallel()
	u, f := newUpstream(t, nil), newFolder(t)
	u.release("1.0.0", "1.0.0")
	f.run("crd2sdk init --name beacon --chart beacon --repo " + u.URL + goOutput)
	f.run("crd2sdk generate")

	u.release("1.1.0", "1.1.0")
	f.emptyCache()
	f.run("crd2sdk check")

	u.release("1.1.0", "1.0.0")
	f.run("crd2sdk check")
	f.emptyCache()
	f.refused("generate", "crd2sdk.lock: ", "beacon 1.0.0 has changed since it was locked", "--update-lock")
	f.refused("bump", "beacon 1.0.0 has changed since it was locked")
	contains(t, f.run("crd2sdk generate --update-lock"), "chart 1.0.0 with 3 top-level values")

	u.Close()
	contains(t, f.run("crd2sdk generate"), "(0 files written")
	f.replace("crd2sdk.lock", "format: 1", "format: 7")
	f.refused("generate", "the lock has format 7", "upgrade crd2sdk")
}

func TestCredentialsInAURLGoNowhere(t *testing.T) {
	t.Parallel()
	u, f := newUpstream(t, requirePassword), newFolder(t)
	u.release("1.0.0", "1.0.0")
	u.write("repo/1.0.0/crds.yaml", u.read("1.0.0/crds/beacons.yaml"))
	flags := " --name beacon --chart beacon --repo " + withPassword(u.URL) + " --crds " + withPassword(u.URL) + "/{version}/crds.yaml?token=" + password +
		goOutput + "--terraform-out terraform --nodejs-out nodejs --schema-out schema.json"
	said := f.refused("generate"+flags+" --chart-version 9.0.0", "has no version 9.0.0")
	for _, command := range []string{"generate", "init"} {
		stdout, stderr := f.exit(0, "crd2sdk", strings.Fields(command+flags)...)
		said += stdout + stderr
	}
	contains(t, said, "left the credentials out of "+u.URL)
	said += f.refused("generate", "401 Unauthorized", "helm repo add")

	f.run("helm repo add ours --username me --password", password, u.URL)
	said += f.run("crd2sdk generate")
	contains(t, f.read("crd2sdk.lock"), "source: "+u.URL+"/1.0.0/crds.yaml\n")
	f.write("messages", said)
	f.free(password)
}

func TestRegistryWithHelmsLogin(t *testing.T) {
	t.Parallel()
	u, f := newUpstream(t, nil), newFolder(t)
	server := httptest.NewServer(requirePassword(registry.New(registry.Logger(log.New(io.Discard, "", 0)))))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")
	login := "helm registry login --plain-http --username me --password " + password + " " + host
	u.run(login)
	push := func(sources, version string) {
		u.release(sources, version)
		u.run("helm push --plain-http repo/beacon-" + version + ".tgz oci://" + host + "/charts")
	}
	push("1.0.0", "v1.0.0")
	chart := "oci://" + host + "/charts/beacon"

	f.run("crd2sdk init --name beacon --chart " + chart + ":v1.0.0" + goOutput)
	f.refused("generate", "helm registry login "+host)
	f.run("crd2sdk generate --name beacon --repo " + withPassword("oci://"+host+"/charts") + " --chart beacon" + goOutput)
	f.run(login)
	f.run("crd2sdk check --name beacon --chart " + chart + " --chart-version 1.0.0" + goOutput)
	f.refused("generate --name beacon --chart "+chart+":9.0.0"+goOutput, "no version 9.0.0")
	f.run("crd2sdk generate")

	// Some repositories only list what a registry serves.
	u.write("repo/index.yaml", "entries:\n  beacon:\n  - {version: v1.0.0, urls: ['"+chart+":v1.0.0']}\n")
	contains(t, f.run("crd2sdk generate --name beacon --chart beacon --repo "+u.URL+" --terraform-out listed"), "chart v1.0.0 ")

	push("1.1.0", "v1.1.0+build.7")
	push("1.1.0", "v2.0.0-rc.1")
	contains(t, f.run("crd2sdk bump"), "chart v1.0.0 -> v1.1.0+build.7")
	contains(t, f.read("crd2sdk.yaml"), chart+":v1.1.0+build.7\n")
	f.free(password)
	server.Close()
	f.run("crd2sdk check")
}
