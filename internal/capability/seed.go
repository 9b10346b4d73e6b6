package capability

import (
	"context"
	"time"

	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/telark/apiserver/internal/capability/tier"
)

// seeder creates the built-in CapabilityClasses that are missing.
// Helm cannot create them in the same release that installs their CRD.
type seeder struct{ client client.Client }

// Start implements manager.Runnable.
func (s seeder) Start(ctx context.Context) error {
	for err := s.seed(ctx); err != nil; err = s.seed(ctx) {
		ctrl.Log.Error(err, "Creating the built-in CapabilityClasses")
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(5 * time.Second):
		}
	}
	return nil
}

func (s seeder) seed(ctx context.Context) error {
	for _, class := range tier.BuiltIn() {
		if err := s.client.Create(ctx, &class); client.IgnoreAlreadyExists(err) != nil {
			return err
		}
	}
	return nil
}
