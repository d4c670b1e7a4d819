// Command backups is a Pulumi program whose SDK is generated into its own module.
package main

//go:generate crd2sdk generate --name snapshots --crds crds --go-out snapshots

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	backupv1 "example.com/backups/snapshots/backup/v1"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := backupv1.NewSchedule(ctx, "nightly", &backupv1.ScheduleArgs{
			Spec: &backupv1.ScheduleSpecArgs{Cron: pulumi.String("0 3 * * *"), Keep: pulumi.Int(14)},
		})
		return err
	})
}
