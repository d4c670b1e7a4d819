// Command harbor is a Pulumi program that uses the published SDK, from version 0.2.0 on.
package main

import (
	"github.com/pulumi/pulumi/sdk/v3/go/pulumi"

	beacon "example.com/beacon-sdk.git/sdk"
	signalsv1 "example.com/beacon-sdk.git/sdk/signals/v1"
)

func main() {
	pulumi.Run(func(ctx *pulumi.Context) error {
		_, err := beacon.NewBeacon(ctx, "beacon", &beacon.BeaconArgs{LogLevel: pulumi.String("debug")})
		if err != nil {
			return err
		}
		_, err = signalsv1.NewBeacon(ctx, "north-pier", &signalsv1.BeaconArgs{
			Spec: &signalsv1.BeaconSpecArgs{PeriodSeconds: pulumi.Int(5), Color: pulumi.String("green")},
		})
		return err
	})
}
