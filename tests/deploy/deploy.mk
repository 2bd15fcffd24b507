# The shipped image and balancer configuration, run for real.

IMAGE_ENGINE ?= buildah
BASE_ARCHIVE := build/image/base.tar
# A Debian machine's own package sources. Elsewhere mmdebstrap takes its default ones.
DEBIAN_SOURCES = $(if $(shell grep -sx ID=debian /etc/os-release),$(firstword \
                 $(wildcard /etc/apt/sources.list.d/debian.sources /etc/apt/sources.list)))

.PHONY: upgrade-test balancer-test image-test image-test-docker image-test-buildah image-packages

balancer-test: test-packages tests/browser/node_modules/.installed ## run HAProxy over two replicas: restarts, kill -9, shared maps
	@.make/need haproxy
	@$(MAKE) -j$(JOBS) all
	$(PYTEST) tests/deploy/test_balancer.py $(or $(ARGS),-n $(JOBS))

upgrade-test: test-packages ## run the last release beside this one, on one store
	@$(MAKE) -j$(JOBS) all $(RELEASE)
	RELEASE=$(abspath $(RELEASE)) $(PYTEST) tests/http/test_database.py -k last_release $(ARGS)

image-test: test-packages ## build the image and run it, with buildah as root; or IMAGE_ENGINE=docker
	@$(MAKE) image-test-$(IMAGE_ENGINE)

image-test-buildah: $(BASE_ARCHIVE) image-packages
image-test-docker image-test-buildah: image-test-%:
	IMAGE_ENGINE=$* BASE_ARCHIVE=$(BASE_ARCHIVE) $(PYTEST) tests/deploy/test_image.py $(ARGS)

image-packages:
	@.make/need buildah mmdebstrap

# Stands in for the base image, so that no image registry is needed.
$(BASE_ARCHIVE): | image-packages
	@mkdir -p $(@D)
	mmdebstrap --quiet --variant=apt --aptopt='Dir::Cache::pkgcache ""' \
		--aptopt='Dir::Cache::srcpkgcache ""' bookworm $@ $(DEBIAN_SOURCES)
