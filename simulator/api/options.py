"""Which interface options the simulator can honour."""

from s2clientprotocol import sc2api_pb2 as api

from .refusal import RefusalError

LARGEST_LAYER_SIDE = 1024
WIDEST_CAMERA = 256


def check_options(request: api.RequestJoinGame | api.RequestStartReplay, unsupported: str) -> None:
    """Refuse, with the response's error `unsupported`, what would otherwise be left out in silence."""
    if not request.HasField("options"):
        raise RefusalError("MissingOptions", "give the interface options, such as raw=True")
    options = request.options
    if options.HasField("render"):
        raise RefusalError(unsupported, "the simulator renders no RGB; use the raw interface or feature layers")
    if options.HasField("feature_layer"):
        camera = options.feature_layer
        sides = (camera.resolution.x, camera.resolution.y, camera.minimap_resolution.x, camera.minimap_resolution.y)
        if not all(0 < side <= LARGEST_LAYER_SIDE for side in sides) or not 0 < camera.width <= WIDEST_CAMERA:
            raise RefusalError(
                unsupported,
                f"feature layers need both resolutions, of 1 to {LARGEST_LAYER_SIDE} a side, "
                f"and a camera width of up to {WIDEST_CAMERA}",
            )
