// Command go deploys one stack, and prints the steps that its preview planned: go STACK FOLDER [protect] [deleteCrds]
package main

import (
	"context"
	"encoding/json"
	"errors"
	"log"
	"os"
	"slices"

	metav1 "github.com/pulumi/pulumi-kubernetes/sdk/v4/go/kubernetes/meta/v1"
	"github.com/pulumi/pulumi/sdk/v3/go/auto"
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	depot "github.com/crd2sdk/crd2sdk/tests/_work/promises/sdk"
	depotv1 "github.com/crd2sdk/crd2sdk/tests/_work/promises/sdk/depot/v1"
	"github.com/crd2sdk/crd2sdk/tests/_work/promises/sdk/readiness"
)

func program(ctx *pulumi.Context) error {
	protect, deleteCRDs := pulumi.Protect(slices.Contains(os.Args, "protect")), slices.Contains(os.Args, "deleteCrds")
	_, chartErr := depot.NewDepot(ctx, "depot", &depot.DepotArgs{
		Retries:     pulumi.Int(0),
		Auth:        &depot.DepotAuthArgs{Password: pulumi.ToSecret(pulumi.String("hunter2")).(pulumi.StringOutput)},
		HelmOptions: &depot.ReleaseArgs{DeleteCrds: pulumi.Bool(deleteCRDs)},
	}, protect)
	_, crdsErr := depot.NewCRDs(ctx, "crds", &depot.CRDsArgs{DeleteCrds: deleteCRDs}, protect)
	_, toolErr := depotv1.NewTool(ctx, "saw", &depotv1.ToolArgs{Spec: &depotv1.ToolSpecArgs{Grams: pulumi.Int(1)}}, readiness.Deadline(5e11))
	_, binErr := depotv1.NewBin(ctx, "bin", &depotv1.BinArgs{Metadata: &metav1.ObjectMetaArgs{Name: pulumi.String("bin")}})
	_, labelErr := depotv1.NewLabel(ctx, "label", &depotv1.LabelArgs{Spec: &depotv1.LabelSpecArgs{Weight: pulumi.Int(2)}})
	return errors.Join(chartErr, crdsErr, toolErr, binErr, labelErr)
}

func main() {
	ctx := context.Background()
	stack, err := auto.SelectStackInlineSource(ctx, os.Args[1], "rig", program, auto.WorkDir(os.Args[2]))
	if err != nil {
		log.Fatal(err)
	}
	preview, err := stack.Preview(ctx)
	if err == nil {
		_, err = stack.Up(ctx)
	}
	if err = errors.Join(err, json.NewEncoder(os.Stdout).Encode(preview.ChangeSummary)); err != nil {
		log.Fatal(err)
	}
}
