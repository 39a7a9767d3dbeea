name: release
on:
  push:
    tags: ["v[0-9]*"]
permissions:
  contents: write
  packages: write
  id-token: write
jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
        with: {persist-credentials: false}
      - uses: actions/setup-go@v5
        with: {go-version-file: go.mod}
      - uses: docker/setup-qemu-action@v3
      - uses: docker/setup-buildx-action@v3
      - name: Name the release
        run: |
          echo "VERSION=${GITHUB_REF_NAME#v}" >>"$GITHUB_ENV"
          echo "REGISTRY=${IMAGE_HOST}/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
        env:
          IMAGE_HOST: ${{ vars.IMAGE_HOST || 'ghcr.io' }}
      - name: Build the binaries, the chart and the npm packages
        run: IMAGES='' make dist
      - name: Publish the images and the chart
        env:
          TOKEN: ${{ secrets.IMAGE_TOKEN || github.token }}
        run: |
          docker login "${REGISTRY%%/*}" --username "$GITHUB_ACTOR" --password-stdin <<<"$TOKEN"
          for image in clawqa browser servers plugins; do
            docker buildx build . --target "$image" --platform linux/amd64,linux/arm64 --push --tag "$REGISTRY/$image:$VERSION" \
              --build-arg VERSION --build-arg REGISTRY --metadata-file "$RUNNER_TEMP/image.json"
            echo "$REGISTRY/$image:$VERSION@$(jq -r '."containerimage.digest"' "$RUNNER_TEMP/image.json")" >>dist/images.txt
          done
          ~/.cache/clawqa/bin/helm push "dist/clawqa-$VERSION.tgz" "oci://$REGISTRY/charts"
      # The command goes last, so that no install finds it without its binary.
      - name: Publish the npm packages
        run: |
          export PATH=~/.cache/clawqa/node/bin:$PATH
          case $VERSION in *-*) tag=next ;; *) tag=latest ;; esac
          for package in dist/npm/clawqa-{linux,darwin}-*.tgz "dist/npm/clawqa-$VERSION.tgz"; do
            npm publish "./$package" --provenance --access public --tag "$tag"
          done
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --notes-file CHANGELOG.md dist/*.* dist/SHA256SUMS
