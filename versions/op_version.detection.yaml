- op: yolo_box
  version:
    - checkpoint: The grid's height also stood in for its width, which gave other x coordinates on an oblong grid.
      since: "2.0"
      action:
        - rewrite: yolo_box_over_height
          back: yolo_box_over_width
    - checkpoint: The confidence may be blended with a predicted overlap.
      since: "2.2"
      evidence: The version maps of public models list yolo_box from 2.2.2 on, and not in 2.1.3.
      action:
        - add_attr: iou_aware_factor
          default: 0.5
        - add_attr: iou_aware
          default: false
        - back: yolo_box_with_blended_confidence

- op: matrix_nms
  version:
    - checkpoint: It also gives the number of detections in each image.
      since: "2.0"
      evidence: The version map of a public model of 2.0.2 has it at 1.
      action:
        - add_output: RoisNum
        - back: matrix_nms_counting_indices
    - checkpoint: Its results no longer carry the LoD that tells the images apart.
      since: "2.4"
      action:
        - rewrite: matrix_nms_with_lod

- op: generate_proposals
  version:
    - checkpoint: An image with no proposal now gets a box of zeros, and RpnRoisNum holds counts where RpnRoisLod held offsets.
      since: "2.0"
      action:
        - add_output: RpnRoisNum
        - rewrite: proposals_without_placeholders
          back: proposals_with_placeholders
        - delete_output: RpnRoisLod

- op: distribute_fpn_proposals
  version:
    - checkpoint: Counts may take the place of LoD, and the far corner of a box need not be a pixel of its own.
      since: "2.0"
      action:
        - add_input: RoisNum
        - add_output: MultiLevelRoIsNum
        - back: distribute_by_lod
        - add_attr: pixel_offset
          default: true
        - back: distribute_in_fine_units

- op: collect_fpn_proposals
  version:
    - checkpoint: Counts may take the place of LoD.
      since: "2.0"
      action:
        - add_input: MultiLevelRoIsNum
        - add_output: RoisNum
        - back: collect_by_lod

- op: [roi_align, roi_pool]
  version:
    - checkpoint: RoisNum holds the number of RoIs in each image, where RoisLod held their offsets.
      id: roi-counts
      since: "2.0"
      evidence: The version map of a public model of 2.0.2 has roi_pool at 2 and roi_align at 3.
      action:
        - add_input: RoisNum
        - rewrite: roi_offsets_as_counts
          back: roi_counts_as_lod
        - delete_input: RoisLod

- op: roi_align
  version:
    - checkpoint: RoIs may be aligned with the centres of the cells, and are then not widened to one cell.
      since: "2.0"
      evidence: A public model of 2.0.2 has the attribute.
      action:
        - add_attr: aligned
          default: false
        - back: roi_align_bin_by_bin

- op: psroi_pool
  version:
    - checkpoint: Counts may take the place of LoD.
      since: "2.2"
      action:
        - add_input: RoisNum
        - back: roi_counts_as_lod

- op: nms
  version:
    - checkpoint: The result had an entry for every box, with zeros after those that were kept.
      since: "2.4"
      action:
        - rewrite: nms_padded_with_zeros
