<PAMDataset>
  <PAMRasterBand band="1">
    <Metadata>
      <MDI key="STATISTICS_MAXIMUM">1076</MDI>
      <MDI key="STATISTICS_MEAN">531.0311688499</MDI>
      <MDI key="STATISTICS_MINIMUM">236</MDI>
      <MDI key="STATISTICS_STDDEV">162.45665109648</MDI>
      <MDI key="STATISTICS_VALID_PERCENT">100</MDI>
    </Metadata>
  </PAMRasterBand>
</PAMDataset>
